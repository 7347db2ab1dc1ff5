"""What the experiments on code revision compute."""
