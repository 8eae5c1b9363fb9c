"""Reading and writing the tables: typed rows, and the SQL that several services share."""
