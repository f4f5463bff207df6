"""What kind of page it is.
A whole article, a partial one, a wall in its place, or a page with no article, such as a listing."""
