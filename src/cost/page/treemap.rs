//! The squarified treemap layout of Bruls, Huizing and van Wijk.

#[derive(Debug, Clone, Copy)]
pub(super) struct Rectangle {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

/// One rectangle for each weight. The weights are positive and come largest first.
pub(super) fn layout(weights: &[f64], mut free: Rectangle) -> Vec<Rectangle> {
    let scale = free.width * free.height / weights.iter().sum::<f64>();
    let areas: Vec<f64> = weights.iter().map(|weight| weight * scale).collect();
    let mut tiles = Vec::with_capacity(areas.len());
    let mut rest = &areas[..];
    while let Some(&largest) = rest.first() {
        let side = free.width.min(free.height);
        let worst_ratio = |sum: f64, smallest: f64| {
            let thickness_squared = (sum / side).powi(2);
            (largest / thickness_squared).max(thickness_squared / smallest)
        };
        // A strip along the shorter side grows for as long as its tiles get squarer.
        let (mut count, mut sum) = (1, largest);
        while count < rest.len()
            && worst_ratio(sum + rest[count], rest[count]) <= worst_ratio(sum, rest[count - 1])
        {
            (count, sum) = (count + 1, sum + rest[count]);
        }
        let (thickness, is_column) = (sum / side, free.width >= free.height);
        let mut along = 0.0;
        for length in rest[..count].iter().map(|area| area / thickness) {
            tiles.push(if is_column {
                Rectangle { y: free.y + along, width: thickness, height: length, ..free }
            } else {
                Rectangle { x: free.x + along, width: length, height: thickness, ..free }
            });
            along += length;
        }
        free = if is_column {
            Rectangle { x: free.x + thickness, width: free.width - thickness, ..free }
        } else {
            Rectangle { y: free.y + thickness, height: free.height - thickness, ..free }
        };
        rest = &rest[count..];
    }
    tiles
}
