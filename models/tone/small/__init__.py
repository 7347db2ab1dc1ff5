"""The small encoder: its windows, its training, its export and its ONNX runtime."""
