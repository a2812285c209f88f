"""How people may fare: the spread by skill, a population's forecast, and its fit to playtests."""
