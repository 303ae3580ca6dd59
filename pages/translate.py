from seqlens.figures.alignment import attention_grid
from seqlens.figures.heatmap import attention_heatmap
from ui.components import show_chart
from ui.controls import sentence_bar
from ui.navigation import begin_page

begin_page("Translate", "Each row shows where the model looked while it wrote that word.")
translator, sentences = sentence_bar()
trace = translator.translate(sentences[0])
show_chart(attention_heatmap(attention_grid(trace)), "attention", "Attention heatmap")
