import streamlit as st

st.title("MCPE Lab")
