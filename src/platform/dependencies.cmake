target_link_libraries(vivace PRIVATE ${CMAKE_DL_LIBS})
