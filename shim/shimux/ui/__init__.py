"""What an attached person sees and does.

Input goes from `decoder` through `keyboard` and `mouse` to a binding, a mode or a program. Output is never relayed:
`scene` composes a frame from the present state, and `painter` sends the difference from the frame before.
"""
