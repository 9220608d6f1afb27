CREATE TABLE members (id INTEGER PRIMARY KEY, name TEXT NOT NULL);
-- returned is NULL while the tool is out
CREATE TABLE loans (member INTEGER, tool TEXT, returned TEXT);
CREATE TABLE fines (member INTEGER, amount INTEGER, paid INTEGER NOT NULL);
