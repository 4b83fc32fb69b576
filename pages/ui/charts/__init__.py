"""Every kind of chart, once. `figures` builds them without Streamlit, and `view` shows them."""
