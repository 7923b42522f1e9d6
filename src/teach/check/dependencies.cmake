vivace_embed_texts(vivace harness_texts.hpp ${CMAKE_CURRENT_LIST_DIR}/harness/*.*)
