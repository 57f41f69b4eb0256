"""Files of word processors and of presentation programs.

They are read run by run, since no library tells which text a person can see.
"""
