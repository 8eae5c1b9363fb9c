"""What the memory does. Only `memory` commits."""
