"""What analysts say of stories, and the queues of those that wait for them.

Actions are the record. `upkeep` derives each story's review, triggers and rank from them."""
