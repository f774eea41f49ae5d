"""Finding the layers in a program, by following its input through every operation.

A PyTorch module and an ONNX file are programs, not lists of layers. Their readers run them on
stand-ins for the input's numbers, which leaves a `graph.Graph`. `chain` walks that back from the
output and must account for all that it meets. `probing` repeats this at other lengths, and with
padding.
"""
