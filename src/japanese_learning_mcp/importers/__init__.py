"""From a learner's files to entries. Nothing here touches the database."""
