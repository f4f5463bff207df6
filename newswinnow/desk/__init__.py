"""What analysts work with: stories, the review queue, crawl lists, figures and alerts."""
