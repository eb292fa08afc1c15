# Store this with "caravan var put PATH @spec.nv.hcl", or name the path here.
# path      = "nomad/jobs/example"
# namespace = "default"

# Every value is a string.
items {
  key1 = "value 1"
  key2 = "value 2"
}
