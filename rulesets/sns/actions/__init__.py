"""The actions of S&S: their parameters, validation and resolution."""
