"""The forges, behind one small protocol."""
