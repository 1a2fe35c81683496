//! Seeded generators of the sample workspaces.
