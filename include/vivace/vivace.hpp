/// The whole public interface of Vivace.
#pragma once

#include <vivace/census.hpp>
#include <vivace/check.hpp>
#include <vivace/envelope.hpp>
#include <vivace/error.hpp>
#include <vivace/explain.hpp>
#include <vivace/find.hpp>
#include <vivace/geometry.hpp>
#include <vivace/grid.hpp>
#include <vivace/identify.hpp>
#include <vivace/integer.hpp>
#include <vivace/io.hpp>
#include <vivace/objects.hpp>
#include <vivace/pattern.hpp>
#include <vivace/progress.hpp>
#include <vivace/random.hpp>
#include <vivace/render.hpp>
#include <vivace/rule.hpp>
#include <vivace/search.hpp>
#include <vivace/soup.hpp>
#include <vivace/step.hpp>
#include <vivace/universe.hpp>
