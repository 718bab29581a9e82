// Package yamlfile turns bytes into text and text into YAML nodes, within limits, and
// reports problems with the lines that they are on.
package yamlfile
