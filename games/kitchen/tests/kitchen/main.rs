mod agents;
mod keys_file;
mod rules;
