target_sources(hitchless_core PRIVATE
    src/trace/chrome_trace.cpp
    src/trace/event_ring.cpp
    src/trace/json_text.cpp
    src/trace/trace_recorder.cpp)
