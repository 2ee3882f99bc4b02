"""Running a trained model on clips, long recordings and live frames."""
