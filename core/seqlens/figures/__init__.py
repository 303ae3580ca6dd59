"""The pictures. Each topic has its Python, JavaScript and CSS side by side."""
