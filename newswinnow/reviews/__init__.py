"""What analysts say of stories, and the queue of those that wait for them."""
