"""What the optimiser may change in a source: `;tune` marks, their ranges, and templates."""
