"""What the encoder's outputs mean. Each is a logit; a comment takes its windows' highest."""

# Against a neutral logit of zero.
NEGATIVE, POSITIVE = 0, 1
TOXIC = 2
# Gerrit's labellers call blunt criticism negative, with or without emotion.
CRITICAL = 3
# Heated threads' labellers mark mockery and insults, with or without swearing.
UNCIVIL = 4
HEADS = 5
