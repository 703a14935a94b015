"""Each feature through each interface, on a usual input and on one ten times as large.

A scene is a function of a Stopwatch and a scale, which is 1 or 10. It makes its input, and times
whatever a user would do with it.
"""
