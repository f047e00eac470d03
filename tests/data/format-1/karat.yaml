# The goldens and the results here are as the first release wrote them. Do not update them.
defaults: ["debug: lines"]
