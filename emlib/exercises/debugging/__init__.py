"""Find the bug in a reader's whole EM. Start reading at diagnose.py."""
