//! The structure of a value: a tree of sequences, optional parts, unions and lists.

/// A tree whose leaves are parts of type `L`.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum ValueStructure<L> {
    Part(L),
    Sequence(Vec<Self>),
    Optional(Box<Self>),
    Union(Vec<Self>),
    List(Box<ListStructure<L>>),
}

/// Repeated items that share one structure, with a separator between them.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct ListStructure<L> {
    pub(super) item: ValueStructure<L>,
    /// An empty sequence if the items are adjacent.
    pub(super) separator: ValueStructure<L>,
    /// The minimum and maximum observed number of items per list.
    pub(super) length_range: (usize, usize),
    /// The number of observed lists.
    pub(super) list_count: usize,
    /// The total number of items in those lists.
    pub(super) item_count: usize,
}

impl<L> ValueStructure<L> {
    pub(super) fn empty() -> Self {
        Self::Sequence(Vec::new())
    }

    /// Returns the sequence of `parts`, with nested sequences flattened.
    pub(super) fn sequence(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut flat = Vec::new();
        for part in parts {
            match part {
                Self::Sequence(inner) => flat.extend(inner),
                _ => flat.push(part),
            }
        }
        if flat.len() == 1 { flat.remove(0) } else { Self::Sequence(flat) }
    }

    /// Returns this tree with each part replaced by the subtree `replace(part)`.
    pub(super) fn expand_parts<M>(&self, replace: &mut impl FnMut(&L) -> ValueStructure<M>) -> ValueStructure<M> {
        match self {
            Self::Part(part) => replace(part),
            Self::Sequence(parts) => ValueStructure::sequence(parts.iter().map(|part| part.expand_parts(replace))),
            Self::Optional(body) => ValueStructure::Optional(Box::new(body.expand_parts(replace))),
            Self::Union(branches) => {
                ValueStructure::Union(branches.iter().map(|branch| branch.expand_parts(replace)).collect())
            }
            Self::List(list) => ValueStructure::List(Box::new(ListStructure {
                item: list.item.expand_parts(replace),
                separator: list.separator.expand_parts(replace),
                length_range: list.length_range,
                list_count: list.list_count,
                item_count: list.item_count,
            })),
        }
    }

    /// Calls `visit` on this node and its descendants, in preorder.
    pub(super) fn visit_nodes<'s>(&'s self, visit: &mut impl FnMut(&'s Self)) {
        visit(self);
        match self {
            Self::Part(_) => {}
            Self::Sequence(children) | Self::Union(children) => {
                children.iter().for_each(|child| child.visit_nodes(visit))
            }
            Self::Optional(body) => body.visit_nodes(visit),
            Self::List(list) => [&list.item, &list.separator].into_iter().for_each(|child| child.visit_nodes(visit)),
        }
    }

    /// Returns the parts from left to right.
    pub(super) fn collect_parts(&self) -> Vec<&L> {
        let mut parts = Vec::new();
        self.visit_nodes(&mut |node| parts.extend(if let Self::Part(part) = node { Some(part) } else { None }));
        parts
    }
}
