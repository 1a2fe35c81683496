mod definitions;
mod reader;
mod wholesaler;
