target_link_libraries(vivace PRIVATE ${CMAKE_DL_LIBS})
if(WIN32)
  target_link_libraries(vivace PRIVATE ws2_32)
endif()
