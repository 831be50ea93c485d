load_from:
  - python_module:
      module_name: kenkui_pipeline.definitions
      attribute: defs
      location_name: kenkui_pipeline.definitions:defs
