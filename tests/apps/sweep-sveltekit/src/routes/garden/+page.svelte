<a href="/garden/bed">The north bed</a>
