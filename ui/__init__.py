"""The Streamlit widgets that pages share."""
