//! How much a search would go through if it met every position of some attacks.

use super::graph::{Graph, Node, Op};
use super::planner::Planner;
use crate::pool::model::{Attack, Role};
use crate::pool::rules::Rules;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Extent {
    /// Those that it remembers.
    pub positions: f64,
    /// The moves and rolls that it tries from them.
    pub branches: f64,
}

/// Measures attacks by their plan, which it doesn't solve.
pub(crate) struct Surveyor<'a>(Planner<'a>);

impl<'a> Surveyor<'a> {
    pub fn new(rules: &'a Rules) -> Self {
        // Attacks whose plan is larger have too many positions to be of interest.
        Self(Planner::new(rules, Role::Attack).allowing(10_000_000))
    }

    /// Adds an attack, and returns the extent of all that were added.
    pub fn add(&mut self, attack: &Attack) -> Extent {
        match self.0.attack(attack) {
            Ok(_) => of_graph(&self.0.graph),
            Err(_) => Extent { positions: f64::INFINITY, branches: f64::INFINITY },
        }
    }
}

fn of_graph(graph: &Graph) -> Extent {
    graph.nodes.iter().map(|node| of_node(graph, node)).fold(Extent::default(), |sum, node| {
        Extent { positions: sum.positions + node.positions, branches: sum.branches + node.branches }
    })
}

fn of_node(graph: &Graph, node: &Node) -> Extent {
    let mut extent = Extent { positions: node.hands, branches: node.steps };
    match node.op {
        Op::Best { halfway: true, .. } => extent.positions = 0.0,
        Op::Roll { .. } => {
            // A search tries each set of dice to keep from each hand that holds it.
            let mut whole = node;
            while let Op::Roll { from, .. } = whole.op {
                whole = &graph.nodes[from];
            }
            let thrown: Vec<u16> =
                whole.shape.iter().zip(&node.shape).map(|(all, kept)| all - kept).collect();
            extent.branches += node.hands * graph.census.of_shape(&thrown);
        }
        Op::Contest { contest, .. } => {
            let contest = &graph.contests[contest];
            let inner = of_graph(&contest.graph);
            extent = Extent {
                positions: node.hands * inner.positions,
                branches: node.hands * inner.branches,
            };
        }
        _ => {}
    }
    extent
}
