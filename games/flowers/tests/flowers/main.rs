mod keys_file;
mod rules;
