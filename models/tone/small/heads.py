"""What the encoder's outputs mean. Each is a logit; a comment takes its windows' highest."""

import numpy as np

from models.tone.sentiment_model import Matrix, softmax

# Against a neutral logit of zero.
NEGATIVE, POSITIVE = 0, 1
TOXIC = 2
# Gerrit's labellers call blunt criticism negative, with or without emotion.
CRITICAL = 3
# Heated threads' labellers mark mockery and insults, with or without swearing.
UNCIVIL = 4
HEADS = 5


def sentiment_shares(logits: Matrix) -> Matrix:
    """What the encoder alone says: a probability per sentiment."""
    neutral = np.zeros(len(logits), np.float32)
    return softmax(np.column_stack([logits[:, NEGATIVE], neutral, logits[:, POSITIVE]]))
