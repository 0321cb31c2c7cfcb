"""Fine-tunes one member and exports it to ONNX. It sees token ids and numbers, never text."""
