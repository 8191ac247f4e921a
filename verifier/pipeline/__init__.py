"""The one path from items to stored decisions and stories, whichever door they came by."""
