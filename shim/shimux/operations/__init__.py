"""The native operations. Each is declared once; every front end is made from the declarations."""
