// Stands in for a library that is imported and never called.
module.exports = {};
