// Package format reads and writes scenario files, and gives their schema.
//
// A file is read into flat forms, which a resolver checks as a whole and turns into a
// scenario. Writing goes back through the same forms and tables. A kind is described in
// its kind_ file, a fault by a row of faultForms, and any other verb by one of actionForms.
package format
