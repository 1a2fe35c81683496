mod periods;
mod yaml;
