"""What every layer uses: errors, paths, limits, decoding, progress and worker processes."""
