"""Fine-tuning: a trained model learns new rows, and keeps what it could already do."""
