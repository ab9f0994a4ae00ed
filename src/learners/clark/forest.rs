//! Strings with a bracketing, as trees that share their parts, and the contexts that they stand in.

use rustc_hash::FxHashMap;

use super::lexicon::TokenId;

/// The longest row that a chart parses: the places between its items are the bits of one word.
pub(super) const MOST_ITEMS: usize = 63;

/// The place of a tree in a [`Forest`]. Equal trees have the same place.
pub(super) type TreeId = usize;

/// The top of a tree.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum ForestNode {
    Leaf(TokenId),
    /// Parts in a row. With none, it is the empty string.
    Row(Vec<TreeId>),
}

impl ForestNode {
    pub(super) fn parts(&self) -> &[TreeId] {
        match self {
            Self::Leaf(_) => &[],
            Self::Row(parts) => parts,
        }
    }
}

/// What stands to the left and right of a string.
#[derive(Debug, Clone, Default)]
pub(super) struct StringContext {
    pub left: Vec<TokenId>,
    pub right: Vec<TokenId>,
}

impl StringContext {
    pub(super) fn around(&self, word: &[TokenId]) -> Vec<TokenId> {
        [&self.left, word, &self.right].concat()
    }
}

#[derive(Debug, Default)]
pub(super) struct Forest {
    /// Each tree, with the number of its tokens.
    trees: Vec<(ForestNode, usize)>,
    places: FxHashMap<ForestNode, TreeId>,
}

impl Forest {
    pub(super) fn add(&mut self, shape: ForestNode) -> TreeId {
        *self.places.entry(shape).or_insert_with_key(|shape| {
            let own = usize::from(matches!(shape, ForestNode::Leaf(_)));
            let length = own + shape.parts().iter().map(|&part| self.trees[part].1).sum::<usize>();
            self.trees.push((shape.clone(), length));
            self.trees.len() - 1
        })
    }

    pub(super) fn find(&self, shape: &ForestNode) -> Option<TreeId> {
        self.places.get(shape).copied()
    }

    /// `tree` with another part at `place`.
    pub(super) fn replace(&mut self, tree: TreeId, place: usize, part: TreeId) -> TreeId {
        let mut parts = self.parts(tree).to_vec();
        parts[place] = part;
        self.add(ForestNode::Row(parts))
    }

    pub(super) fn shape(&self, tree: TreeId) -> &ForestNode {
        &self.trees[tree].0
    }

    pub(super) fn parts(&self, tree: TreeId) -> &[TreeId] {
        self.shape(tree).parts()
    }

    /// Its token, if it is a leaf.
    pub(super) fn token(&self, tree: TreeId) -> Option<TokenId> {
        if let ForestNode::Leaf(token) = self.shape(tree) { Some(*token) } else { None }
    }

    /// The number of its tokens.
    pub(super) fn length(&self, tree: TreeId) -> usize {
        self.trees[tree].1
    }

    /// The tokens of these trees in a row.
    pub(super) fn text(&self, trees: &[TreeId]) -> Vec<TokenId> {
        let mut text = Vec::new();
        let mut pending: Vec<_> = trees.iter().rev().copied().collect();
        while let Some(tree) = pending.pop() {
            match self.shape(tree) {
                ForestNode::Leaf(token) => text.push(*token),
                shape => pending.extend(shape.parts().iter().rev()),
            }
        }
        text
    }

    /// The context that is reached from `outer` by stepping into each tree's part at the given place.
    pub(super) fn context(&self, outer: &StringContext, path: &[(TreeId, usize)]) -> StringContext {
        let before = path.iter().flat_map(|&(tree, place)| self.text(&self.parts(tree)[..place]));
        let after = path.iter().rev().flat_map(|&(tree, place)| self.text(&self.parts(tree)[place + 1..]));
        StringContext {
            left: outer.left.iter().copied().chain(before).collect(),
            right: after.chain(outer.right.iter().copied()).collect(),
        }
    }
}
