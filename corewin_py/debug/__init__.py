"""The debugger. `debugger.Debugger` is its public face, and `state.DebugState` owns the round behind it."""
